//! Typed events to terminal text, JSON, JUnit, annotations and HTML.
