"""The command line, the servers, reports and other tools' protocols, all over the Python API."""
