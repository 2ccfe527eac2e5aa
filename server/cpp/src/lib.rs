//! C++ syntax to the model: name lookup, overloads and types.
