import ssl

from prefect.client.orchestration import PrefectClient, SyncPrefectClient

from flows.connection import load_certificates_once


def test_clients_share_their_certificates_and_still_verify_servers():
    load_certificates_once()
    clients = (PrefectClient("https://localhost/api"), SyncPrefectClient("https://localhost/api"))
    first, second = (client._client._transport._pool._ssl_context for client in clients)
    assert first is second
    assert (first.verify_mode, first.check_hostname) == (ssl.CERT_REQUIRED, True)
    assert ssl.create_default_context() is not ssl.create_default_context()
