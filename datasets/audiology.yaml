name: Audiology (Standardized)
citation: Prof. Jergen (Baylor College of Medicine), B. Porter; standardised by R. Quinlan (1992). UCI Machine Learning
  Repository, data set 8. doi:10.24432/C5TP4R.
licence: CC BY 4.0
shape: {rows: 226, attributes: 69, classes: 24, gaps: 317}
files:
- name: audiology.standardized.data
  sha256: 5d140302ee673176d7e63dd735e2c15e9b39ff0dfce5786f38db65dc5346b549
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/audiology/audiology.standardized.data
  - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/audiology.standardized.data
- name: audiology.standardized.test
  sha256: 5a46eaacefa15e7f9d45542dfff546727f55124ad8ec9f336ea15dd68903162d
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/audiology/audiology.standardized.test
  - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/audiology.standardized.test
archive: https://archive.ics.uci.edu/static/public/8/audiology+standardized.zip
read:
  separator: ','
  header: false
  target: class
  drop: [id]
  nominal: all
columns: [age_gt_60, air, airBoneGap, ar_c, ar_u, bone, boneAbnormal, bser, history_buzzing, history_dizziness,
  history_fluctuating, history_fullness, history_heredity, history_nausea, history_noise, history_recruitment, history_ringing,
  history_roaring, history_vomiting, late_wave_poor, m_at_2k, m_cond_lt_1k, m_gt_1k, m_m_gt_2k, m_m_sn, m_m_sn_gt_1k,
  m_m_sn_gt_2k, m_m_sn_gt_500, m_p_sn_gt_2k, m_s_gt_500, m_s_sn, m_s_sn_gt_1k, m_s_sn_gt_2k, m_s_sn_gt_3k, m_s_sn_gt_4k,
  m_sn_2_3k, m_sn_gt_1k, m_sn_gt_2k, m_sn_gt_3k, m_sn_gt_4k, m_sn_gt_500, m_sn_gt_6k, m_sn_lt_1k, m_sn_lt_2k, m_sn_lt_3k,
  middle_wave_poor, mod_gt_4k, mod_mixed, mod_s_mixed, mod_s_sn_gt_500, mod_sn, mod_sn_gt_1k, mod_sn_gt_2k, mod_sn_gt_3k,
  mod_sn_gt_4k, mod_sn_gt_500, notch_4k, notch_at_4k, o_ar_c, o_ar_u, s_sn_gt_1k, s_sn_gt_2k, s_sn_gt_4k, speech,
  static_normal, tymp, viith_nerve_signs, wave_V_delayed, waveform_ItoV_prolonged, id, class]
