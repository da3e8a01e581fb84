"""What the course adds to JupyterLite's kernel. In the browser, this is `seminar_kernel`."""
