"""Files in, a Dataset out; roles, cleaning, editing and the project file."""
