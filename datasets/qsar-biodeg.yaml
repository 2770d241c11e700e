name: QSAR Biodegradation
citation: K. Mansouri, T. Ringsted, D. Ballabio, R. Todeschini, V. Consonni (2013). UCI Machine Learning Repository,
  data set 254. doi:10.24432/C5H60M.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 1055, attributes: 41, classes: 2, gaps: 0}
files:
- name: biodeg.csv
  sha256: c66ac1a23aba11fb166fd5054fea14ac97b8e4f7e4940ae679dc863d1cc4b3c9
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/00254/biodeg.csv
  - https://raw.githubusercontent.com/Cassette86/Python_for_data_analysis_Final_project_QSAR_biodegradation/e4763a9d81645901084591856230610f39f7054f/biodeg.csv
read: {separator: ;, header: false, decimal: ., target: -1}
