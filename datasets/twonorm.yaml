name: Twonorm
citation: L. Breiman (1996). Bias, variance and arcing classifiers, Technical Report 460, UC Berkeley. Sample from
  Delve, University of Toronto, through KEEL.
licence: unknown
shape: {rows: 7400, attributes: 20, classes: 2, gaps: 0}
files:
- name: twonorm.dat
  sha256: 8dd11d16266f0e0116bbf52409ab7ae0b2de23f0d0d9143b34062f55805c7d35
  urls:
  - https://raw.githubusercontent.com/biratuba/alg-2-TP-1/f90c4d4cb61cf7144f6d9b33d75b846cea4dabcb/twonorm.dat
read: {separator: space, header: false, skip: 1, target: -1}
