//! Brings problems into the harness and takes them out.
