"""Gives Kibana, the indexer and the proxy each a user of its own in Elasticsearch. Safe to run again."""

import os
import sys

import httpx

_PRIVILEGES = {"indexer": ["all"], "proxy": ["read", "view_index_metadata"]}


def main() -> None:
    bodies: dict[str, object] = {"user/kibana_system/_password": {"password": os.environ["KIBANA_PASSWORD"]}}
    for service, privileges in _PRIVILEGES.items():
        name, password = f"rr_{service}", os.environ[f"{service.upper()}_PASSWORD"]
        indices = [{"names": [f"{os.environ['RR_NAME']}-*"], "privileges": privileges}]
        bodies[f"role/{name}"] = {"cluster": ["monitor"], "indices": indices}
        bodies[f"user/{name}"] = {"password": password, "roles": [name]}
    credentials = ("elastic", os.environ["ELASTIC_PASSWORD"])
    with httpx.Client(
        base_url=os.environ["RR_STORE"], auth=credentials, timeout=60, trust_env=False
    ) as engine:
        for path, body in bodies.items():
            reply = engine.put(f"/_security/{path}", json=body)
            if not reply.is_success:
                sys.exit(f"Elasticsearch refused {path}: {reply.text}")


if __name__ == "__main__":
    main()
