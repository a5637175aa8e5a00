"""An independent relying party for passkeys."""

import json

from fido2.server import Fido2Server, reject_cross_origin
from fido2.utils import websafe_decode
from fido2.webauthn import AuthenticatorData

ORIGIN = "http://localhost:8000"


class Site:
    """A relying party, and the page that passes its options to the extension."""

    def __init__(self, client, party="localhost", origin=ORIGIN, related=()):
        self.client, self.origin, self.related = client, origin, list(related)
        self.server = Fido2Server(
            {"id": party, "name": "Site"},
            verify_origin=origin.__eq__,
            verify_top_origin=reject_cross_origin,
        )

    def creation(self, name="ann", exclude=None, **options):
        user = {"id": name.encode(), "name": name}
        creation, self.state = self.server.register_begin(user, credentials=exclude, **options)
        return json.loads(json.dumps(dict(creation.public_key)))

    def request(self, allow=None, **options):
        request, self.state = self.server.authenticate_begin(allow, **options)
        return json.loads(json.dumps(dict(request.public_key)))

    def body(self, options):
        page = {"origin": self.origin, "relatedOrigins": self.related}
        return {"publicKey": options, "keys": [self.client.credential]} | page

    def begin(self, options):
        return self.client.begin(action(options), **self.body(options))

    def approved(self, options, *flags):
        request = self.begin(options)
        self.client.device("browser", "approve", "--yes", *flags)
        return self.client.reply(request)["response"]

    def refused(self, options):
        response = self.client.ask(action(options), **self.body(options))["response"]
        assert set(response) == {"errorCode"}
        return response["errorCode"]

    def register(self, *flags, options=None):
        response = self.approved(options or self.creation(), *flags)
        return self.server.register_complete(self.state, response)

    def sign_in(self, credential, *flags, options=None):
        response = self.approved(options or self.request([credential]), *flags)
        self.server.authenticate_complete(self.state, [credential], response)
        self.response = {name: websafe_decode(data) for name, data in response["response"].items()}
        return AuthenticatorData(self.response["authenticatorData"])


def action(options):
    return "passkeys-register" if "user" in options else "passkeys-get"
