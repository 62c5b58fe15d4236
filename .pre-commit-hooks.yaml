- id: lambdaci-check
  name: lambdaci check
  description: Check the claims of every problem file in the repository.
  entry: lambdaci check
  language: python
  # A changed matrix or rule file can break a problem file that did not change, so whole folders are checked.
  args: [.]
  pass_filenames: false
  files: (?i)\.(toml|csv|tsv|cert\.json)$
