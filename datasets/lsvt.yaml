name: LSVT Voice Rehabilitation
citation: A. Tsanas (2014). UCI Machine Learning Repository, data set 282. doi:10.24432/C52S4Z.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 126, attributes: 310, classes: 2, gaps: 0}
files:
- name: LSVT_voice_rehabilitation.xlsx
  sha256: 48bd2259bae3c2163fc684893923b3b14684c26d3d4ac955296aff72295ee755
  urls:
  - https://raw.githubusercontent.com/mefe06/feature-selection/a9b8aac149d19eead61fd2165d7ffd617d6860b6/LSVT_voice_rehabilitation.xlsx
archive: https://archive.ics.uci.edu/ml/machine-learning-databases/00282/LSVT_voice_rehabilitation.zip
# The sheets stand side by side: attributes, the label, then the subject with age and gender.
read:
  sheet: [Data, Binary response, Subject demographics]
  header: true
  target: 310
  groups: Subject_index
  drop: [312, 313]
