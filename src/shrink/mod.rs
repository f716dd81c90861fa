//! Smaller inputs, given a yes/no question.
