"""Runs a query in the engine's own language against a store's documents."""


def hits_of(store, query):
    body = {"query": query, "size": 1000, "_source": False}
    reply = store.connection.request("POST", f"/{store.name}-documents/_search", body)
    return {hit["_id"]: hit for hit in reply.body["hits"]["hits"]}


def scores(store, query):
    return {id: hit["_score"] for id, hit in hits_of(store, query).items()}
