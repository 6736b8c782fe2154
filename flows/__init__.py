"""rentl's Prefect flows. Only the deployment entrypoints are public."""

import os

TELEMETRY_OFF = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}

# Prefect reads these when it is imported, which is why they are set here.
for _name, _value in {**TELEMETRY_OFF, "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false"}.items():
    os.environ.setdefault(_name, _value)
