name: St. Jude leukemia subtypes, filtered
citation: E.-J. Yeoh et al. (2002). Cancer Cell 1(2):133-143. doi:10.1016/S1535-6108(02)00032-6. As prepared by
  de Souto et al. 2008, BMC Bioinformatics 9:497.
licence: unknown
stand_in: Tumors in Sun et al. 2019, which is 327 x 12558 and from the same study
shape: {rows: 248, attributes: 2526, classes: 6, gaps: 0}
files:
- name: yeoh-2002-v2_database.txt
  sha256: c9a00005e6d4a5d602f4a471dcbdde89d6b8e28a127299202f29ded4da51428a
  urls:
  - https://schlieplab.org/Static/Supplements/CompCancer/Affymetrix/yeoh-2002-v2/yeoh-2002-v2_database.txt
  - https://raw.githubusercontent.com/duvenaud/warped-mixtures/ddcd793562587b8a26fe7f9bdfb59eb9e50ae6d4/data/yeoh-2002-v2_database.txt
# Genes are in rows. The sample names give the label away.
read:
  separator: tab
  header: true
  transpose: true
  target: 1
  drop: [0]
