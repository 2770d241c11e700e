name: Pen-Based Recognition of Handwritten Digits
citation: E. Alpaydin, F. Alimoglu (1996). UCI Machine Learning Repository, data set 81. doi:10.24432/C5MG6K.
licence: CC BY 4.0
shape: {rows: 10992, attributes: 16, classes: 10, gaps: 0}
files:
- name: pendigits.tra
  sha256: e2b9eb9f0d0467e2b64a4816a3420edf2b8043447576f4b84337aba44a9f97d3
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/pendigits/pendigits.tra
  - https://raw.githubusercontent.com/kgolofit/MOW-14Z/f2596d1bdc2eec1bdd546cf9da0bd3f47d438f6a/pendigits.tra
- name: pendigits.tes
  sha256: 8bd03229c5c5291fefe43e45465dd948d2645bf23328b9d993e0b777666b2015
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/pendigits/pendigits.tes
  - https://raw.githubusercontent.com/kgolofit/MOW-14Z/f2596d1bdc2eec1bdd546cf9da0bd3f47d438f6a/pendigits.tes
read: {separator: ',', header: false, target: -1}
