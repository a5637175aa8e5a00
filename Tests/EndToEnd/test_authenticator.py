"""The stand-in for a security key is one that a second, independent client accepts."""

import socket

import pytest
from fido2.attestation import PackedAttestation
from fido2.client import DefaultClientDataCollector, Fido2Client, UserInteraction
from fido2.ctap2.extensions import HmacSecretExtension
from fido2.hid import CtapHidDevice
from fido2.hid.base import CtapHidConnection, HidDescriptor
from fido2.server import Fido2Server, reject_cross_origin

from authenticator import Authenticator


class Connection(CtapHidConnection):
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.socket.connect(str(path))

    def read_packet(self):
        return self.socket.recv(64)

    def write_packet(self, data):
        self.socket.send(data)

    def close(self):
        self.socket.close()


class Holder(UserInteraction):
    def request_pin(self, permissions, rp_id):
        return "2468"


@pytest.mark.parametrize(("version", "secrets"), [("2.0", 1), ("2.1", 2)])
def test_python_fido2_registers_signs_in_and_gets_a_secret(version, secrets):
    server = Fido2Server(
        {"id": "example.org", "name": "Example"},
        attestation="direct",
        verify_top_origin=reject_cross_origin,
    )
    with Authenticator(pin="2468", version=version) as key:
        device = CtapHidDevice(HidDescriptor("", 0, 0, 64, 64, None, None), Connection(key.path))
        origin = DefaultClientDataCollector("https://example.org")
        client = Fido2Client(device, origin, Holder(), [HmacSecretExtension(True)])

        options, state = server.register_begin(
            {"id": b"ann", "name": "ann"}, extensions={"hmacCreateSecret": True}
        )
        made = client.make_credential(options.public_key)
        credential = server.register_complete(state, made).credential_data
        attested, client_data = made.response.attestation_object, made.response.client_data
        PackedAttestation().verify(attested.att_stmt, attested.auth_data, client_data.hash)

        def secret(verification, salt=bytes(32)):
            options, state = server.authenticate_begin(
                [credential],
                user_verification=verification,
                extensions={"hmacGetSecret": {"salt1": salt}},
            )
            answer = client.get_assertion(options.public_key).get_response(0)
            server.authenticate_complete(state, [credential], answer)
            return answer.client_extension_results.hmac_get_secret.output1

        assert secret("required") == secret("required") != secret("required", salt=b"x" * 32)
        assert len({secret("required"), secret("discouraged")}) == secrets
        device.close()
