"""Workers on cores or on a cluster, files that are replaced whole, and memory settings."""
