//! Java text and class files to the model.
