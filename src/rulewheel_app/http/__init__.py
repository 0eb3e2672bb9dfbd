"""The HTTP API: thin routes over the services, behind one gate."""
