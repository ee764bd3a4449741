from base64 import b64encode

import pytest
import trustme

from rr_mappings.errors import RrError, UsageError
from rr_mappings.settings import Settings
from rr_plugins.kibana.installing import install
from rr_plugins.kibana.records import Product
from tests.kibana.mock_kibana import MockKibana
from tests.support.cli import run
from tests.support.relay import Response

BASIC = "Basic " + b64encode(b"analyst:s3cret").decode()


@pytest.mark.parametrize("product", list(Product))
def test_installs_what_export_writes_for_the_product_that_answers(product):
    exported = run("kibana", "export", "--for", product, "--name", "news").lines()
    with MockKibana(product) as kibana:
        done = run("kibana", "install", kibana.url, "--name", "news")
    assert list(kibana.imported["default"].values()) == exported
    assert f"Imported {len(exported)} objects." in done.out
    assert f"[news] Overview: {kibana.url}/app/dashboards#/view/news--overview" in done.out


def test_installing_again_replaces():
    with MockKibana() as kibana:
        first, second = (install(kibana.url, Settings()) for _ in range(2))
    assert first == second
    assert not second.failed


def test_each_failed_object_is_reported_though_the_status_is_200():
    with MockKibana() as kibana:
        kibana.errors = {
            "rr--top-people": {"type": "unknown", "message": "mapping is too new"},
            "rr--overview": {"type": "missing_references", "references": [{"id": "rr--top-people"}]},
        }
        done = run("kibana", "install", kibana.url, "--json", status=1)
    assert "visualization rr--top-people ([rr] Top people): unknown: mapping is too new" in done.err
    assert "dashboard rr--overview ([rr] Overview): missing references: rr--top-people" in done.err
    assert [failure["id"] for failure in done.json()["failed"]] == ["rr--top-people", "rr--overview"]


def test_a_space_under_a_base_path_gets_links_to_its_own_copies():
    with MockKibana(base="/kibana", spaces=["desk"]) as kibana:
        install(f"{kibana.url}/kibana/", Settings())
        done = install(f"{kibana.url}/kibana/app/home#/", Settings(), space="desk")
    assert kibana.imported["desk"] == kibana.imported["default"]
    assert (
        done.dashboards["[rr] Entity"]
        == f"{kibana.url}/kibana/s/desk/app/dashboards#/view/copy-of-rr--entity"
    )


def test_a_tenant_is_sent_to_opensearch_dashboards():
    with MockKibana("opensearch-dashboards") as dashboards:
        install(dashboards.url, Settings(), tenant="global")
    assert dashboards.requests[-1].headers["securitytenant"] == "global"


@pytest.mark.parametrize(
    ("credentials", "in_url", "header"),
    [
        ({"username": "analyst", "password": "s3cret"}, "", BASIC),
        ({"api_key": "a2V5"}, "", "ApiKey a2V5"),
        ({"api_key": "a2V5"}, "analyst:s3cret@", BASIC),
    ],
)
def test_credentials(credentials, in_url, header):
    with MockKibana(authorizations={header}) as kibana:
        done = install(kibana.url.replace("//", f"//{in_url}"), Settings(**credentials))
    assert done.imported
    assert "s3cret" not in str(done)


@pytest.mark.parametrize(
    ("credentials", "message"),
    [({}, "wants credentials"), ({"username": "analyst", "password": "wrong"}, "did not accept")],
)
def test_missing_or_wrong_credentials(credentials, message):
    with MockKibana(authorizations={BASIC}) as kibana, pytest.raises(RrError, match=message):
        install(kibana.url, Settings(**credentials))


def test_a_private_authority(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    with MockKibana(certificate=tmp_path / "server.pem") as kibana:
        with pytest.raises(RrError, match="RR_CA_FILE"):
            install(kibana.url, Settings())
        assert install(kibana.url, Settings(ca_file=tmp_path / "ca.pem")).imported


@pytest.mark.parametrize(
    ("response", "product", "message"),
    [
        (Response(503, b"Kibana server is not ready yet"), None, "not ready"),
        (Response(403, b'{"message": "Unable to bulk_create"}'), Product.KIBANA, "Unable to bulk_create"),
        (Response(302, b"", {"location": "/login"}), None, "redirects to /login"),
        (Response(200, b"<html>Sign in</html>"), None, "does not call itself Kibana"),
        (Response(200, b"<html>Sign in</html>"), Product.KIBANA, "did not confirm"),
        (None, None, "Cannot reach"),
    ],
)
def test_other_answers_are_explained(response, product, message):
    with MockKibana() as kibana, pytest.raises(RrError, match=message):
        kibana.intercept = lambda *_: response
        install(kibana.url, Settings(), product)
    assert len(kibana.requests) == 1


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"space": "missing"}, RrError, "check the URL, its base path and the space"),
        ({"space": "../other"}, UsageError, "space's id"),
        ({"tenant": "a\nb"}, UsageError, "tenant's name"),
        ({"tenant": "global"}, UsageError, "--tenant for OpenSearch Dashboards"),
    ],
)
def test_a_wrong_space_or_tenant_imports_nothing(options, error, message):
    with MockKibana() as kibana, pytest.raises(error, match=message):
        install(kibana.url, Settings(), **options)
    assert not kibana.imported


def test_a_url_needs_its_scheme():
    with pytest.raises(UsageError, match="Kibana's URL must look like http://host:5601"):
        install("kibana", Settings())
