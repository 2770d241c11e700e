name: Congressional Voting Records
citation: Congressional Quarterly Almanac; donor J. Schlimmer (1987). UCI Machine Learning Repository, data set
  105.
licence: CC BY 4.0
shape: {rows: 435, attributes: 16, classes: 2, gaps: 392}
files:
- name: house-votes-84.data
  sha256: c87c14110a5ba91d4a1e313ec7392824458152bf071fa5f5452340488337936e
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/voting-records/house-votes-84.data
  - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/house-votes-84.data
read: {separator: ',', header: false, target: party, nominal: all}
columns: [party, handicapped-infants, water-project-cost-sharing, adoption-of-the-budget-resolution, physician-fee-freeze,
  el-salvador-aid, religious-groups-in-schools, anti-satellite-test-ban, aid-to-nicaraguan-contras, mx-missile,
  immigration, synfuels-corporation-cutback, education-spending, superfund-right-to-sue, crime, duty-free-exports,
  export-administration-act-south-africa]
