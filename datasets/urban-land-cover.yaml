name: Urban Land Cover
citation: B. Johnson (2013). UCI Machine Learning Repository, data set 295. doi:10.24432/C53S48.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 675, attributes: 147, classes: 9, gaps: 0}
files:
- name: training.csv
  sha256: c4c1ca9301ba34bb5c3d8984423121d30a1c72db68df4d562bf660710160e529
  urls:
  - https://raw.githubusercontent.com/EgemenYapucu/Urban-Land-Cover-Analysis/394130ca304020563a97a9967cde8beeba824feb/training.csv
- name: testing.csv
  sha256: 22242f078b2850f7a6259a9bb1479ca08273e2f7f6bbf21344a5cc936090a150
  urls:
  - https://raw.githubusercontent.com/EgemenYapucu/Urban-Land-Cover-Analysis/394130ca304020563a97a9967cde8beeba824feb/testing.csv
archive: https://archive.ics.uci.edu/static/public/295/urban+land+cover.zip
read: {separator: ',', header: true, target: class}
