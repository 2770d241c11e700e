name: Forest Type Mapping
citation: B. Johnson (2012). UCI Machine Learning Repository, data set 333. doi:10.24432/C5QP56.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 523, attributes: 27, classes: 4, gaps: 0}
files:
- name: training.csv
  sha256: d63da464655f4ec7c95bb310f560adecc7b716258bc379e4e0ca59f91a5ebf18
  urls:
  - https://raw.githubusercontent.com/VedanshMaheshwari/Forest-Type-Mapping-ESP32/4647511324ffd57fe2a77e44bc088f304a72cd72/Data/training.csv
- name: testing.csv
  sha256: 8f1dc6b2e437122f958d0ec96b81c32f5c175b57ad901de8fe4052e2443bd315
  urls:
  - https://raw.githubusercontent.com/VedanshMaheshwari/Forest-Type-Mapping-ESP32/4647511324ffd57fe2a77e44bc088f304a72cd72/Data/testing.csv
archive: https://archive.ics.uci.edu/ml/machine-learning-databases/00333/ForestTypes.zip
read: {separator: ',', header: true, target: class}
