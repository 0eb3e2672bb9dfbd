"""What can be done with a project, whichever way it is asked for."""
