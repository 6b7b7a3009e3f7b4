from datetime import datetime, timedelta
from types import SimpleNamespace

import httpx2
import pytest
from http_message_signatures import HTTPMessageSigner, InvalidSignature, MappingKeyResolver
from http_message_signatures.httpx2 import adapt_message
from joserfc.jwk import ECKey

from apps.core import keys
from apps.research.models import Hypothesis
from company.api import signatures
from tests.support import credentials

BODY = b'{"desk": "EQUITIES", "claim": "Prices trend", "rationale": "Slow news"}'


@pytest.fixture
def key(db, tmp_path):
    made = keys.generate()
    credentials.key("quant", tmp_path, made)
    return made


def signed(key, headers=None, signer=None, **changes):
    url = f"{credentials.URL}/api/v1/actions/propose_hypothesis"
    request = httpx2.Request("POST", url, content=BODY, headers=headers)
    resolver = MappingKeyResolver(
        public_keys={}, private_keys={key.thumbprint(): (signer or key).private_key}
    )
    options = {"nonce": "n", "covered_component_ids": keys.COVERED, "body": BODY, **changes}
    HTTPMessageSigner(
        signature_algorithm=keys.ALGORITHMS[key.curve_name], key_resolver=resolver
    ).sign(adapt_message(request), key_id=key.thumbprint(), **options)
    return request


def answer(request, **altered):
    parts = {"method": request.method, "url": request.url, "content": BODY, **altered}
    request.headers.pop("Host", None)
    response = credentials.http().request(**{"headers": request.headers, **parts})
    return response.status_code, response.json().get("code")


def test_a_request_works_once(key):
    request = signed(key)
    assert answer(request) == (200, None)
    assert answer(request) == (401, "REPLAYED")
    assert Hypothesis.objects.count() == 1


def test_p256_works_too(db, tmp_path):
    key = ECKey.generate_key("P-256")
    assert credentials.client(**credentials.key("quant", tmp_path, key)).search("a b&c/é") == []


@pytest.mark.parametrize(
    "altered",
    [
        {"content": BODY.replace(b"trend", b"crash")},
        {"url": "actions/revise_claim"},
        {"url": "actions/propose_hypothesis?x=1"},
        {"url": "http://127.0.0.1/api/v1/actions/propose_hypothesis"},
        {"url": "me", "method": "GET"},
    ],
    ids=str,
)
def test_an_altered_request_is_refused(key, altered):
    assert answer(signed(key), **altered) == (401, "BAD_SIGNATURE")
    assert not Hypothesis.objects.exists()


@pytest.mark.parametrize(
    "weak",
    [
        lambda: {"nonce": None},
        lambda: {"body": None},
        lambda: {"covered_component_ids": ["@method"]},
        lambda: {"covered_component_ids": ["@target-uri"]},
        lambda: {"headers": {"Idempotency-Key": "not covered"}},
        lambda: {"created": datetime.now() - timedelta(minutes=3)},
        lambda: {"created": datetime.now() + timedelta(minutes=3)},
        lambda: {"signer": keys.generate()},
    ],
)
def test_a_stale_partial_or_foreign_signature_is_refused(key, weak):
    assert answer(signed(key, **weak())) == (401, "BAD_SIGNATURE")


def test_an_unregistered_key_is_refused(db):
    assert answer(signed(keys.generate())) == (401, "UNKNOWN_CREDENTIAL")


@pytest.mark.parametrize(
    "written", ["", "(", "a=1", 'a=();keyid="x", b=();keyid="y"', "a=();keyid=:AA==:"]
)
def test_a_malformed_signature_is_401(db, written):
    assert credentials.http().get("me", headers={"Signature-Input": written}).status_code == 401


def test_behind_a_tls_proxy_the_public_url_is_the_target(db, settings, tmp_path):
    settings.PUBLIC_URL = "https://localhost"
    wsgi = credentials.transport()

    def proxy(request):
        request.url = request.url.copy_with(scheme="http")
        return wsgi.handle_request(request)

    key = credentials.key("quant", tmp_path)
    assert credentials.Client(
        "https://localhost", transport=httpx2.MockTransport(proxy), **key
    ).me()


# The published examples of RFC 9421, appendix B, and RFC 8037, appendix A.3.
ED25519 = {"kty": "OKP", "crv": "Ed25519", "x": "JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs"}
P256 = {
    "kty": "EC",
    "crv": "P-256",
    "x": "qIVYZVLCrPZHGHjP17CTW0_-D9Lfw0EkjqF7xB4FivA",
    "y": "Mc4nN9LTDOBhfoUeg8Ye9WedFRhnZXZJA12Qp0zZ6F0",
}


def test_rfc_9421_example_b26():
    headers = {
        "Date": "Tue, 20 Apr 2021 02:07:55 GMT",
        "Content-Type": "application/json",
        "Content-Length": "18",
        "Signature-Input": 'sig-b26=("date" "@method" "@path" "@authority" "content-type" '
        '"content-length");created=1618884473;keyid="test-key-ed25519"',
        "Signature": "sig-b26=:wqcAqbmYJ2ji2glfAMaRy4gruYYnx2nEFN2HN6jrnDnQCK1u02Gb04v9EDgwUPiu4"
        "A0w6vuQv5lIp5WPpBKRCw==:",
    }
    message = SimpleNamespace(
        method="POST", url="https://example.com/foo?param=Value&Pet=dog", headers=headers
    )
    assert signatures.verify(message, signatures.claimed_key(headers), ED25519, max_age=None)
    message.method = "PUT"
    with pytest.raises(InvalidSignature):
        signatures.verify(message, "test-key-ed25519", ED25519, max_age=None)


def test_rfc_9421_example_b24_with_its_body_digest():
    headers = {
        "Content-Type": "application/json",
        "Content-Length": "23",
        "Content-Digest": "sha-512=:mEWXIS7MaLRuGgxOBdODa3xqM1XdEvxoYhvlCFJ41QJgJc4GTsPp29l5oGX69wWd"
        "XymyU0rjJuahq4l5aGgfLQ==:",
        "Signature-Input": 'sig-b24=("@status" "content-type" "content-digest" "content-length")'
        ';created=1618884473;keyid="test-key-ecc-p256"',
        "Signature": "sig-b24=:wNmSUAhwb5LxtOtOpNa6W5xj067m5hFrj0XQ4fvpaCLx0NKocgPquLgyahnzDnDAUy5"
        "eCdlYUEkLIj+32oiasw==:",
    }
    message = SimpleNamespace(status_code=200, headers=headers)
    verified = signatures.verify(message, "test-key-ecc-p256", P256, max_age=None)
    assert verified.check_body(b'{"message": "good dog"}')
    with pytest.raises(InvalidSignature):
        verified.check_body(b'{"message": "bad dog"}')


def test_rfc_8037_example_of_an_rfc_7638_thumbprint():
    key = keys.load({**ED25519, "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"})
    assert key.thumbprint() == "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k"


@pytest.mark.parametrize("name", ["R%26D", "R&D"])
def test_a_path_is_signed_as_its_client_spelled_it(api, name):
    assert api("quant", signed=True)._http.get(f"records/{name}").status_code == 404
