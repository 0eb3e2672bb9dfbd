class StackError(Exception):
    """A server cannot be installed, started or stopped. The message is shown as it is."""
