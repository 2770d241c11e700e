name: Statlog (Vehicle Silhouettes)
citation: P. Mowforth, B. Shepherd. UCI Machine Learning Repository, data set 149. doi:10.24432/C5HG6N.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 846, attributes: 18, classes: 4, gaps: 0}
files:
- name: xaa.dat
  sha256: 091ec73ae54031aea8432d00caaef101a445eae13196039db9079b0eac13331d
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle/xaa.dat
  - https://raw.githubusercontent.com/gagankumarba/MachineLearningProject/0ce6678c7d5dd7a197ed6a751746b4bbd62556f0/Ensemble%20learning/data%20in%20.dat/xaa.dat
- name: xab.dat
  sha256: 3fbc55ac03592425521df18d59ba2ed7ddca626b22f84f5fc3253ebda6b82145
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle/xab.dat
  - https://raw.githubusercontent.com/gagankumarba/MachineLearningProject/1e500b87170c76e48ffaaab14cc67632d64278b0/data/xab.dat
- name: xac.dat
  sha256: 43536f3aadb2a285fa2ba6e13dacc7013c2298fbd728f011e88669bb44856b8d
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle/xac.dat
  - https://raw.githubusercontent.com/gagankumarba/MachineLearningProject/1e500b87170c76e48ffaaab14cc67632d64278b0/data/xac.dat
- name: xad.dat
  sha256: 371b0de9ba3564d8220d8ad17c5f2f886bafebd2c486de1b0273ceb0c24d3035
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle/xad.dat
  - https://raw.githubusercontent.com/gagankumarba/MachineLearningProject/1e500b87170c76e48ffaaab14cc67632d64278b0/data/xad.dat
- name: xae.dat
  sha256: 503f9c87feb46dfaab6e3c4275e121640a39c0b30b29f120e679ce8e3fbc7be2
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle/xae.dat
  - https://raw.githubusercontent.com/gagankumarba/MachineLearningProject/1e500b87170c76e48ffaaab14cc67632d64278b0/data/xae.dat
- name: xaf.dat
  sha256: 460e14ec4746a1464d7a03671e09310695c348d6831452cb53172734a6a70531
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle/xaf.dat
  - https://raw.githubusercontent.com/gagankumarba/MachineLearningProject/1e500b87170c76e48ffaaab14cc67632d64278b0/data/xaf.dat
- name: xag.dat
  sha256: c279f285c353beaa661168e68feeac726cd446f076f717662635267d89006601
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle/xag.dat
  - https://raw.githubusercontent.com/gagankumarba/MachineLearningProject/1e500b87170c76e48ffaaab14cc67632d64278b0/data/xag.dat
- name: xah.dat
  sha256: 467735394d1a058e15da81d51fd8e1147d425e7f53392ac6b8e730a34a02049e
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle/xah.dat
  - https://raw.githubusercontent.com/gagankumarba/MachineLearningProject/1e500b87170c76e48ffaaab14cc67632d64278b0/data/xah.dat
- name: xai.dat
  sha256: feba2f3aad6db050bc7acbd224cd4e0d32846865ab5cfc53cc59baea2e1ff484
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/vehicle/xai.dat
  - https://raw.githubusercontent.com/gagankumarba/MachineLearningProject/1e500b87170c76e48ffaaab14cc67632d64278b0/data/xai.dat
read: {separator: space, header: false, target: -1}
