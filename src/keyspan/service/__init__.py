"""HTTP: the extraction service and the annotation page."""
