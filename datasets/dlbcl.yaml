name: Diffuse large B-cell and follicular lymphoma
citation: M. A. Shipp et al. (2002). Nature Medicine 8(1):68-74. doi:10.1038/nm0102-68. As prepared by Statnikov
  et al. 2005, Bioinformatics 21(5):631-643.
licence: unknown; do not redistribute
shape: {rows: 77, attributes: 5469, classes: 2, gaps: 0}
files:
- name: DLBCL.mat
  sha256: 820c9fcb55c8597ccefac319af597815cb646fbdf3fec2c7c5ac5476557580ee
  urls:
  - https://raw.githubusercontent.com/xyjigsaw/Dataset/cf9ba66ead446e0b5bb250add254d4fe56c37097/DLBCL.mat
read: {format: matlab, target: lab}
