"""Reaching Kafka: the broker, its topics, and the client for services that publish."""
