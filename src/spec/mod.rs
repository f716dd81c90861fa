//! The input language: parse, check and evaluate.
