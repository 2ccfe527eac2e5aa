//! Profiles, compiler remarks and binaries to facts at places.
