"""Programs that run inside Pyodide. The builder reads them as files, and never imports them."""
