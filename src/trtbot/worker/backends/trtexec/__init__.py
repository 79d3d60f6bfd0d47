"""The backend for a machine that has the trtexec program and no Python bindings. It needs no Polygraphy."""
