"""Dashboards for Kibana and OpenSearch Dashboards, from one definition."""
