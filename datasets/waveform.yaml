name: Waveform Database Generator (Version 1)
citation: L. Breiman, C. J. Stone (1984). UCI Machine Learning Repository, data set 107. doi:10.24432/C5CS3C.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 5000, attributes: 21, classes: 3, gaps: 0}
files:
- name: waveform.data
  sha256: da332f3121943f586826f5d1b2cdd354548c59f71ddbf28c4d0c2eb623d7bfc3
  urls:
  - https://raw.githubusercontent.com/loremo/AdaBoost/593965739ceeb4ef2e6530bc137b7efa425da10b/data/waveform.data
archive: https://archive.ics.uci.edu/static/public/107/waveform+database+generator+version+1.zip
read: {separator: ',', header: false, target: -1}
