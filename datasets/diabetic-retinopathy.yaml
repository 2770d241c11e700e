name: Diabetic Retinopathy Debrecen
citation: B. Antal, A. Hajdu (2014). UCI Machine Learning Repository, data set 329. doi:10.24432/C5XP4P.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 1151, attributes: 19, classes: 2, gaps: 0}
files:
- name: messidor_features.arff
  sha256: b83485dd519127ac1ba06a95da5f1d12d4bde2a362eb32d7d353bdcabfa08a93
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/00329/messidor_features.arff
  - https://raw.githubusercontent.com/samiragarwala/diabetic_retinopathy_detection/7c9918f2254cf33afff1833dbee6e08a86d13f12/messidor_features.arff
read: {target: -1}
