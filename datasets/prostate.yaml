name: Prostate tumour and normal tissue
citation: D. Singh et al. (2002). Gene expression correlates of clinical prostate cancer behavior, Cancer Cell 1(2):203-209.
  doi:10.1016/S1535-6108(02)00030-2.
licence: unknown; the R package SIS, which ships the files, is GPL-2
shape: {rows: 136, attributes: 12600, classes: 2, gaps: 0}
files:
- name: prostate.train.rda
  sha256: 8a4631313f6cd59ced2b2015edcdc11e6c94d05233702cdedc2272dc8df05dea
  urls:
  - https://raw.githubusercontent.com/cran/SIS/97c211f37ec3a8493bc2f55104dc4d2494bb825b/data/prostate.train.rda
- name: prostate.test.rda
  sha256: 75fedb23351a72018264ebb0d81668efc19149e1e6f04b91274c8edd3955e5ca
  urls:
  - https://raw.githubusercontent.com/cran/SIS/97c211f37ec3a8493bc2f55104dc4d2494bb825b/data/prostate.test.rda
# The second file is on a much larger scale than the first. The paper stacks them as they are.
read: {target: V12601}
