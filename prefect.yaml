# A nightly and a manual deployment of one project. docs/operating.md tells more.
#
#   prefect worker start --pool rentl --type process    (creates the pool; leave it running)
#   prefect deploy --all
#
# The project is the rentl.toml in the current folder, or the one that the variable RENTL_CONFIG names.
# Its name, [schedule] and [prefect] settings are read at each deploy.
#
# There is no concurrency limit, because a run holds its project by a lock that dies with its process:
# a night that finds the project busy ends Skipped, and a killed run blocks nothing.
name: rentl
prefect-version: 3.9.8

build:
  - flows.steps.read_project:
      id: project

pull:
  - flows.steps.pull_project:
      steps: "{{ project.pull }}"

definitions:
  project: &project
    entrypoint: flows.pipeline.localize
    description: Brings every target language up to date with the project's folder, and pays only for what changed.
    tags: ["{{ project.tag }}"]
    parameters:
      config_path: "{{ project.config_path }}"
    work_pool:
      name: rentl
      job_variables:
        env:
          DO_NOT_TRACK: "1"
          PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
          PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS: "false"

deployments:
  - <<: *project
    name: "{{ project.nightly }}"
    schedules:
      - slug: nightly
        cron: "{{ project.cron }}"
        timezone: "{{ project.timezone }}"

  - <<: *project
    name: "{{ project.manual }}"
    schedules: []
