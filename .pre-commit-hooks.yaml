# A change in one file can cause a finding in another, so the hooks take no file names.
- id: devirt
  name: devirt check
  description: Fails on warnings and errors, such as an unused virtual or a call that is over its pin.
  entry: devirt check
  language: python
  types_or: [c, c++, java]
  pass_filenames: false

- id: devirt-fix
  name: devirt fix
  description: Applies the safe fixes, such as `final`.
  entry: devirt fix
  language: python
  types_or: [c, c++, java]
  pass_filenames: false
