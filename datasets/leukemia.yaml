name: ALL, AML and MLL leukemia
citation: S. A. Armstrong et al. (2002). Nature Genetics 30(1):41-47. doi:10.1038/ng765. As prepared by Statnikov
  et al. 2005, Bioinformatics 21(5):631-643.
licence: unknown; do not redistribute
shape: {rows: 72, attributes: 11225, classes: 3, gaps: 0}
files:
- name: Leukemia2.mat
  sha256: e2d3911bbe3fd5ccf2b9d98eeac0f81720f3f3d86e821b40a30e799435e8284b
  urls:
  - https://raw.githubusercontent.com/wzkhan89/TOCDMB_Sourcecode/55db6560b7974e63be50a5a6c981b5954f7657ad/data/Leukemia2.mat
read: {format: matlab, target: lab}
