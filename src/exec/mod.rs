//! Runs one program under limits, cold or warm, in a sandbox.
