name: Adult (Census Income)
citation: B. Becker, R. Kohavi (1996). UCI Machine Learning Repository, data set 2.
licence: CC BY 4.0
shape: {rows: 32561, attributes: 14, classes: 2, gaps: 4262}
files:
- name: adult.data
  sha256: 5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/adult/adult.data
  - https://raw.githubusercontent.com/mertalver/Machine-Learning-on-UCI-Datasets/657eb09e9fe46d410209c6d16c4d107dbc522431/ClassificationDataSets/Census%20Income/adult.data
# The training file alone.
read: {separator: ',', header: false, target: income}
columns: [age, workclass, fnlwgt, education, education-num, marital-status, occupation, relationship, race, sex,
  capital-gain, capital-loss, hours-per-week, native-country, income]
