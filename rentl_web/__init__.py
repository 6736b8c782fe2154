"""The review editor: a local web page over the core. It does not know Prefect."""
