//! Intrinsics that are one instruction each, and whose meanings are not stated.

isel_macros::patterns! { unstated:
    imm S6: i32 in -32..=31;
    imm S8: i32 in -128..=127;
    imm U1: i32 in 0..=1;
    imm U2: i32 in 0..=3;
    imm U3: i32 in 0..=7;
    imm U4: i32 in 0..=15;
    imm U5: i32 in 0..=31;
    imm U6: i32 in 0..=63;
    imm U7: i32 in 0..=127;
    imm U8: i32 in 0..=255;
    imm U10: i32 in 0..=1023;
    imm U16: i32 in 0..=65535;

    for (OPERANDS, RESULT, FIELDS, CLASS, ARGUMENTS, READ, CLOBBERED, NAMES) in [
        ((a: f32), f32, (a: intregs), intregs, (a), (), (), [F2_sffixupr]),
        ((a: f32), f64, (a: intregs), doubleregs, (a), (usr), (), [F2_conv_sf2df]),
        ((a: f32), i32, (a: intregs), intregs, (a), (usr), (), [F2_conv_sf2uw, F2_conv_sf2uw_chop, F2_conv_sf2w, F2_conv_sf2w_chop]),
        ((a: f32), i64, (a: intregs), doubleregs, (a), (usr), (), [F2_conv_sf2d, F2_conv_sf2d_chop, F2_conv_sf2ud, F2_conv_sf2ud_chop]),
        ((a: f32, b: f32), f32, (a: intregs, b: intregs), intregs, (a, b), (), (), [F2_sffixupd, F2_sffixupn]),
        ((a: f32, b: f32), f32, (a: intregs, b: intregs), intregs, (a, b), (usr), (), [F2_sfmax, F2_sfmin]),
        ((a: f32, b: f32, c: f32), f32, (a: intregs, b: intregs, c: intregs), tied a, (a, b, c), (usr), (), [F2_sffma_lib, F2_sffms_lib]),
        ((a: f64), f32, (a: doubleregs), intregs, (a), (usr), (), [F2_conv_df2sf]),
        ((a: f64), i32, (a: doubleregs), intregs, (a), (usr), (), [F2_conv_df2uw, F2_conv_df2uw_chop, F2_conv_df2w, F2_conv_df2w_chop]),
        ((a: f64), i64, (a: doubleregs), doubleregs, (a), (usr), (), [F2_conv_df2d, F2_conv_df2d_chop, F2_conv_df2ud, F2_conv_df2ud_chop]),
        ((a: f64, b: f64), f64, (a: doubleregs, b: doubleregs), doubleregs, (a, b), (), (), [F2_dfmpyll]),
        ((a: f64, b: f64), f64, (a: doubleregs, b: doubleregs), doubleregs, (a, b), (usr), (), [F2_dfmax, F2_dfmin, F2_dfmpyfix]),
        ((a: f64, b: f64, c: f64), f64, (a: doubleregs, b: doubleregs, c: doubleregs), tied a, (a, b, c), (), (), [F2_dfmpylh]),
        ((a: f64, b: f64, c: f64), f64, (a: doubleregs, b: doubleregs, c: doubleregs), tied a, (a, b, c), (usr), (), [F2_dfmpyhh]),
        ((a: i32), f32, (a: intregs), intregs, (a), (usr), (), [F2_conv_uw2sf, F2_conv_w2sf]),
        ((a: i32), f64, (a: intregs), doubleregs, (a), (usr), (), [F2_conv_uw2df, F2_conv_w2df]),
        ((a: i32), i32, (a: intregs), intregs, (a), (), (), [S2_clb, S2_clbnorm]),
        ((a: i32), i32, (a: intregs), intregs, (a), (), (usr_ovf), [S2_svsathb, S2_svsathub]),
        ((a: i32, b: i32), i32, (a: intregs, b: intregs), intregs, (a, b), (), (), [
            A2_svavgh, A2_svavghs, A2_svnavgh, A4_cround_rr, A4_modwrapu, A4_round_rr, M2_dpmpyss_rnd_s0, M2_mpy_up_s1, M2_mpysu_up,
            S2_clrbit_r, S2_setbit_r, S2_togglebit_r, S4_parity,
        ]),
        ((a: i32, b: i32), i32, (a: intregs, b: intregs), intregs, (a, b), (), (usr_ovf), [
            A4_round_rr_sat, M2_cmpyrs_s0, M2_cmpyrs_s1, M2_cmpyrsc_s0, M2_cmpyrsc_s1, M2_hmmpyh_rs1, M2_hmmpyl_rs1, M2_vmpy2s_s0pack,
            M2_vmpy2s_s1pack, S2_asl_r_r_sat, S2_asr_r_r_sat,
        ]),
        ((a: i32, b: i32), i64, (a: intregs, b: intregs), doubleregs, (a, b), (), (), [
            A4_bitsplit, M2_cmpyi_s0, M2_cmpyr_s0, M4_pmpyw, M4_vpmpyh, M5_vmpybsu, M5_vmpybuu, S2_packhl,
        ]),
        ((a: i32, b: i32), i64, (a: intregs, b: intregs), doubleregs, (a, b), (), (usr_ovf), [
            M2_cmpys_s0, M2_cmpys_s1, M2_cmpysc_s0, M2_cmpysc_s1, M2_vmpy2s_s0, M2_vmpy2s_s1, M2_vmpy2su_s0, M2_vmpy2su_s1,
        ]),
        ((a: i32, b: i32, c: i32), i32, (a: intregs, b: intregs, c: intregs), tied a, (a, b, c), (), (usr_ovf), [
            M4_mac_up_s1_sat, M4_nac_up_s1_sat,
        ]),
        ((a: i32, b: i32, c: i64), i32, (a: intregs, b: intregs, c: doubleregs), tied a, (a, b, c), (), (), [S2_insert_rp]),
        ((a: i32, b: i64), i32, (a: intregs, b: doubleregs), intregs, (a, b), (), (), [S2_extractu_rp, S4_extract_rp]),
        ((a: i64), f32, (a: doubleregs), intregs, (a), (usr), (), [F2_conv_d2sf, F2_conv_ud2sf]),
        ((a: i64), f64, (a: doubleregs), doubleregs, (a), (usr), (), [F2_conv_d2df, F2_conv_ud2df]),
        ((a: i64), i32, (a: doubleregs), intregs, (a), (), (), [S2_cl1p, S2_clbp, S2_ct1p, S2_vrndpackwh, S2_vtrunohb, S4_clbpnorm]),
        ((a: i64), i32, (a: doubleregs), intregs, (a), (), (usr_ovf), [
            A2_roundsat, S2_vrndpackwhs, S2_vsathb, S2_vsathub, S2_vsatwh, S2_vsatwuh,
        ]),
        ((a: i64), i64, (a: doubleregs), doubleregs, (a), (), (), [S2_deinterleave, S2_interleave]),
        ((a: i64), i64, (a: doubleregs), doubleregs, (a), (), (usr_ovf), [
            A2_vabshsat, A2_vabswsat, A2_vconj, S2_vsathb_nopack, S2_vsathub_nopack, S2_vsatwh_nopack, S2_vsatwuh_nopack,
        ]),
        ((a: i64, b: i32), i32, (a: doubleregs, b: intregs), intregs, (a, b), (), (), [M2_vrcmpys_s1rp, S2_asr_r_svw_trun]),
        ((a: i64, b: i32), i32, (a: doubleregs, b: intregs), intregs, (a, b), (), (usr_ovf), [
            M4_cmpyi_wh, M4_cmpyi_whc, M4_cmpyr_wh, M4_cmpyr_whc,
        ]),
        ((a: i64, b: i32), i64, (a: doubleregs, b: intregs), doubleregs, (a, b), (), (), [
            M2_vrcmpys_s1, S2_asl_r_vh, S2_asl_r_vw, S2_asr_r_vh, S2_asr_r_vw, S2_lsl_r_vh, S2_lsl_r_vw, S2_lsr_r_vh, S2_lsr_r_vw,
        ]),
        ((a: i64, b: i32), i64, (a: doubleregs, b: intregs), doubleregs, (a, b), (), (usr_ovf), [S2_vcnegh, S2_vcrotate]),
        ((a: i64, b: i32, c: i32), i64, (a: doubleregs, b: intregs, c: intregs), tied a, (a, b, c), (), (), [
            M2_cmaci_s0, M2_cmacr_s0, M2_vmac2, M4_pmpyw_acc, M4_vpmpyh_acc, M5_vmacbsu, M5_vmacbuu,
        ]),
        ((a: i64, b: i32, c: i32), i64, (a: doubleregs, b: intregs, c: intregs), tied a, (a, b, c), (), (usr_ovf), [
            M2_cmacs_s0, M2_cmacs_s1, M2_cmacsc_s0, M2_cmacsc_s1, M2_cnacs_s0, M2_cnacs_s1, M2_cnacsc_s0, M2_cnacsc_s1, M2_vmac2s_s0,
            M2_vmac2s_s1, M2_vmac2su_s0, M2_vmac2su_s1,
        ]),
        ((a: i64, b: i64), i32, (a: doubleregs, b: doubleregs), intregs, (a, b), (), (), [M2_vraddh, M2_vradduh, S2_parityp]),
        ((a: i64, b: i64), i32, (a: doubleregs, b: doubleregs), intregs, (a, b), (), (usr_ovf), [
            A5_vaddhubs, M2_vdmpyrs_s0, M2_vdmpyrs_s1,
        ]),
        ((a: i64, b: i64), i64, (a: doubleregs, b: doubleregs), doubleregs, (a, b), (), (), [
            A2_vavgh, A2_vavghcr, A2_vavghr, A2_vavgub, A2_vavgubr, A2_vavguh, A2_vavguhr, A2_vavguw, A2_vavguwr, A2_vavgw, A2_vavgwcr,
            A2_vavgwr, A2_vnavgh, A2_vnavgw, A2_vraddub, A2_vrsadub, M2_vabsdiffh, M2_vabsdiffw, M2_vrcmpyi_s0, M2_vrcmpyi_s0c,
            M2_vrcmpyr_s0, M2_vrcmpyr_s0c, M2_vrmpy_s0, M4_vrmpyeh_s0, M4_vrmpyeh_s1, M4_vrmpyoh_s0, M4_vrmpyoh_s1, M5_vrmpybsu,
            M5_vrmpybuu, M6_vabsdiffb, M6_vabsdiffub, S2_extractup_rp, S2_lfsp, S2_shuffeb, S2_shuffeh, S2_shuffob, S2_shuffoh,
            S2_vtrunewh, S2_vtrunowh, S4_extractp_rp, S6_vtrunehb_ppp, S6_vtrunohb_ppp,
        ]),
        ((a: i64, b: i64), i64, (a: doubleregs, b: doubleregs), doubleregs, (a, b), (), (usr_ovf), [
            A2_vnavghcr, A2_vnavghr, A2_vnavgwcr, A2_vnavgwr, M2_mmpyh_rs0, M2_mmpyh_rs1, M2_mmpyh_s0, M2_mmpyh_s1, M2_mmpyl_rs0,
            M2_mmpyl_rs1, M2_mmpyl_s0, M2_mmpyl_s1, M2_mmpyuh_rs0, M2_mmpyuh_rs1, M2_mmpyuh_s0, M2_mmpyuh_s1, M2_mmpyul_rs0,
            M2_mmpyul_rs1, M2_mmpyul_s0, M2_mmpyul_s1, M2_vcmpy_s0_sat_i, M2_vcmpy_s0_sat_r, M2_vcmpy_s1_sat_i, M2_vcmpy_s1_sat_r,
            M2_vdmpys_s0, M2_vdmpys_s1, M2_vmpy2es_s0, M2_vmpy2es_s1, M5_vdmpybsu, S4_vxaddsubh, S4_vxaddsubhr, S4_vxaddsubw,
            S4_vxsubaddh, S4_vxsubaddhr, S4_vxsubaddw,
        ]),
        ((a: i64, b: i64, c: i32), i64, (a: doubleregs, b: doubleregs, c: intregs), tied a, (a, b, c), (), (), [
            A4_vrmaxh, A4_vrmaxuh, A4_vrmaxuw, A4_vrmaxw, A4_vrminh, A4_vrminuh, A4_vrminuw, A4_vrminw, M2_vrcmpys_acc_s1, S2_vrcnegh,
        ]),
        ((a: i64, b: i64, c: i64), i64, (a: doubleregs, b: doubleregs, c: doubleregs), tied a, (a, b, c), (), (), [
            A2_vraddub_acc, A2_vrsadub_acc, M2_vmac2es, M2_vrcmaci_s0, M2_vrcmaci_s0c, M2_vrcmacr_s0, M2_vrcmacr_s0c, M2_vrmac_s0,
            M4_vrmpyeh_acc_s0, M4_vrmpyeh_acc_s1, M4_vrmpyoh_acc_s0, M4_vrmpyoh_acc_s1, M5_vrmacbsu, M5_vrmacbuu, S2_insertp_rp,
        ]),
        ((a: i64, b: i64, c: i64), i64, (a: doubleregs, b: doubleregs, c: doubleregs), tied a, (a, b, c), (), (usr_ovf), [
            M2_mmachs_rs0, M2_mmachs_rs1, M2_mmachs_s0, M2_mmachs_s1, M2_mmacls_rs0, M2_mmacls_rs1, M2_mmacls_s0, M2_mmacls_s1,
            M2_mmacuhs_rs0, M2_mmacuhs_rs1, M2_mmacuhs_s0, M2_mmacuhs_s1, M2_mmaculs_rs0, M2_mmaculs_rs1, M2_mmaculs_s0, M2_mmaculs_s1,
            M2_vcmac_s0_sat_i, M2_vcmac_s0_sat_r, M2_vdmacs_s0, M2_vdmacs_s1, M2_vmac2es_s0, M2_vmac2es_s1, M5_vdmacbsu,
        ]),
    ] {
        for NAME in NAMES {
            #[intrinsic("llvm.hexagon", NAME)]
            op [<builtin_ NAME>] OPERANDS -> RESULT;
            #[reads READ] #[clobbers CLOBBERED]
            inst [<BUILTIN_ NAME>] as NAME FIELDS -> CLASS = [<builtin_ NAME>] ARGUMENTS;
        }
    }

    for (OPERANDS, RESULT, FIELDS, CLASS, ARGUMENTS, READ, CLOBBERED, NAMES) in [
        ((a: const i32), f32, (a: U10), intregs, (a), (), (), [F2_sfimm_n, F2_sfimm_p]),
        ((a: const i32), f64, (a: U10), doubleregs, (a), (), (), [F2_dfimm_n, F2_dfimm_p]),
        ((a: const i32, b: const i32), i32, (a: U5, b: U5), intregs, (a, b), (), (), [S2_mask]),
        ((a: const i32, b: i32), i32, (a: S6, b: intregs), intregs, (a, b), (), (), [S4_lsli]),
        ((a: i32, b: const i32), i32, (a: intregs, b: S6), intregs, (a, b), (), (), [S4_clbaddi]),
        ((a: i32, b: const i32), i32, (a: intregs, b: U16), tied a, (a, b), (), (), [A2_tfrih, A2_tfril]),
        ((a: i32, b: const i32), i32, (a: intregs, b: U5), intregs, (a, b), (), (), [A4_cround_ri, A4_round_ri, S2_asr_i_r_rnd]),
        ((a: i32, b: const i32), i32, (a: intregs, b: U5), intregs, (a, b), (), (usr_ovf), [A4_round_ri_sat, S2_asl_i_r_sat]),
        ((a: i32, b: const i32), i64, (a: intregs, b: U5), doubleregs, (a, b), (), (), [A4_bitspliti]),
        ((a: i32, b: const i32, c: const i32), i32, (a: intregs, b: U5, c: U5), intregs, (a, b, c), (), (), [S4_extract]),
        ((a: i32, b: i32, c: const i32, d: const i32), i32, (a: intregs, b: intregs, c: U5, d: U5), tied a, (a, b, c, d), (), (), [
            S2_insert,
        ]),
        ((a: i64, b: const i32), i32, (a: doubleregs, b: S6), intregs, (a, b), (), (), [S4_clbpaddi]),
        ((a: i64, b: const i32), i32, (a: doubleregs, b: U4), intregs, (a, b), (), (usr_ovf), [S5_asrhub_sat]),
        ((a: i64, b: const i32), i32, (a: doubleregs, b: U5), intregs, (a, b), (), (), [S2_asr_i_svw_trun]),
        ((a: i64, b: const i32), i64, (a: doubleregs, b: U6), doubleregs, (a, b), (), (), [S2_asr_i_p_rnd]),
        ((a: i64, b: const i32, c: const i32), i64, (a: doubleregs, b: U6, c: U6), doubleregs, (a, b, c), (), (), [S4_extractp]),
        ((a: i64, b: i32, c: const i32), i64, (a: doubleregs, b: intregs, c: U2), doubleregs, (a, b, c), (), (), [S4_vrcrotate]),
        ((a: i64, b: i64, c: const i32), i64, (a: doubleregs, b: doubleregs, c: U3), doubleregs, (a, b, c), (), (), [
            S2_valignib, S2_vspliceib,
        ]),
        ((a: i64, b: i64, c: const i32, d: const i32), i64, (a: doubleregs, b: doubleregs, c: U6, d: U6), tied a, (a, b, c, d), (), (), [
            S2_insertp,
        ]),
        ((a: i64, b: i64, c: i32, d: const i32), i64, (a: doubleregs, b: doubleregs, c: intregs, d: U2), tied a, (a, b, c, d), (), (), [
            S4_vrcrotate_acc,
        ]),
    ] {
        for NAME in NAMES {
            #[intrinsic("llvm.hexagon", NAME)]
            op [<builtin_ NAME>] OPERANDS -> RESULT;
            #[reads READ] #[clobbers CLOBBERED]
            inst [<BUILTIN_ NAME>] as NAME FIELDS -> CLASS = [<builtin_ NAME>] ARGUMENTS;
            unsupported range: [<builtin_ NAME>] ARGUMENTS => "its constant is out of range";
        }
    }

    for (OPERANDS, RESULT, FIELDS, CLASS, ARGUMENTS, READ, CLOBBERED, NAMES) in [
        ((a: v32i32), v32i32, (a: hvxvr), hvxvr, (a), (), (), [
            vabsb_sat, vabsh_sat, vabsw_sat, vdealb, vdealh, vnormamth, vnormamtw, vshuffb, vshuffh,
        ]),
        ((a: v32i32), v64i32, (a: hvxvr), hvxwr, (a), (), (), [vsb, vsh, vzb, vzh]),
        ((a: v32i32, b: i32), v32i32, (a: hvxvr, b: intregs), hvxvr, (a, b), (), (), [
            vaslh, vaslw, vasrh, vasrw, vdmpybus, vdmpyhb, vdmpyhsat, vdmpyhsusat, vlsrb, vlsrh, vlsrw, vmpyhsrs, vmpyhss, vmpyihb,
            vmpyiwb, vmpyiwh, vmpyiwub, vmpyuhe, vrmpybus, vrmpyub, vror,
        ]),
        ((a: v32i32, b: i32), v32i32, (a: hvxvr, b: intregs), tied a, (a, b), (), (), [vinsertwr]),
        ((a: v32i32, b: i32), v64i32, (a: hvxvr, b: intregs), hvxwr, (a, b), (), (), [vmpybus, vmpyh, vmpyub, vmpyuh]),
        ((a: v32i32, b: i64), v32i32, (a: hvxvr, b: doubleregs), hvxvr, (a, b), (), (), [vlut4]),
        ((a: v32i32, b: v32i32), v32i32, (a: hvxvr, b: hvxvr), hvxvr, (a, b), (), (), [
            vabsdiffh, vabsdiffub, vabsdiffuh, vabsdiffw, vaddclbh, vaddclbw, vaddububb_sat, vaslhv, vaslwv, vasrhv, vasrwv, vavgb,
            vavgbrnd, vavgh, vavghrnd, vavgub, vavgubrnd, vavguh, vavguhrnd, vavguw, vavguwrnd, vavgw, vavgwrnd, vdealb4w, vdmpyhvsat,
            vlsrhv, vlsrwv, vmpyewuh, vmpyhvsrs, vmpyieoh, vmpyiewuh, vmpyiowh, vmpyowh, vmpyowh_rnd, vnavgb, vnavgh, vnavgub, vnavgw,
            vpackeb, vpackeh, vpackhb_sat, vpackhub_sat, vpackob, vpackoh, vpackwh_sat, vpackwuh_sat, vrmpybusv, vrmpybv, vrmpyubv,
            vroundhb, vroundhub, vrounduhub, vrounduwuh, vroundwh, vroundwuh, vsatdw, vsathub, vsatuwuh, vsatwh, vshufeh, vshuffeb,
            vshuffob, vshufoh, vsubububb_sat,
        ]),
        ((a: v32i32, b: v32i32), v64i32, (a: hvxvr, b: hvxvr), hvxwr, (a, b), (), (), [
            vaddhw, vaddubh, vadduhw, vmpybusv, vmpybv, vmpyewuh_64, vmpyhus, vmpyhv, vmpyubv, vmpyuhv, vshufoeb, vshufoeh, vsubhw,
            vsububh, vsubuhw,
        ]),
        ((a: v32i32, b: v32i32, c: i32), v32i32, (a: hvxvr, b: hvxvr, c: intregs), tied a, (a, b, c), (), (), [
            vaslh_acc, vaslw_acc, vasrh_acc, vasrw_acc, vdmpybus_acc, vdmpyhb_acc, vdmpyhsat_acc, vdmpyhsusat_acc, vmpyihb_acc,
            vmpyiwb_acc, vmpyiwh_acc, vmpyiwub_acc, vmpyuhe_acc, vrmpybus_acc, vrmpyub_acc,
        ]),
        ((a: v32i32, b: v32i32, c: i32), v32i32, (a: hvxvr, b: hvxvr, c: intregslow8), hvxvr, (a, b, c), (), (), [
            vasrhbrndsat, vasrhbsat, vasrhubrndsat, vasrhubsat, vasruhubrndsat, vasruhubsat, vasruwuhrndsat, vasruwuhsat, vasrwh,
            vasrwhrndsat, vasrwhsat, vasrwuhrndsat, vasrwuhsat, vlutvvb_nm,
        ]),
        ((a: v32i32, b: v32i32, c: i32), v64i32, (a: hvxvr, b: hvxvr, c: intregslow8), hvxwr, (a, b, c), (), (), [vlutvwh, vlutvwh_nm]),
        ((a: v32i32, b: v32i32, c: i64), v32i32, (a: hvxvr, b: hvxvr, c: doubleregs), tied a, (a, b, c), (), (), [
            vmpahhsat, vmpauhuhsat, vmpsuhuhsat,
        ]),
        ((a: v32i32, b: v32i32, c: v32i32), v32i32, (a: hvxvr, b: hvxvr, c: hvxvr), tied a, (a, b, c), (), (), [
            vdmpyhvsat_acc, vmpyiewh_acc, vmpyiewuh_acc, vmpyih_acc, vmpyowh_rnd_sacc, vmpyowh_sacc, vrmpybusv_acc, vrmpybv_acc,
            vrmpyubv_acc,
        ]),
        ((a: v32i32, b: v32i32, c: v32i32, d: i32), v32i32, (a: hvxvr, b: hvxvr, c: hvxvr, d: intregslow8), tied a, (a, b, c, d), (), (), [
            vlutvvb_oracc,
        ]),
        ((a: v32i32, b: v64i32, c: i32), v32i32, (a: hvxvr, b: hvxwr, c: intregs), tied a, (a, b, c), (), (), [
            vdmpyhisat_acc, vdmpyhsuisat_acc,
        ]),
        ((a: v64i32, b: i32), v32i32, (a: hvxwr, b: intregs), hvxvr, (a, b), (), (), [vdmpyhisat, vdmpyhsuisat]),
        ((a: v64i32, b: i32), v64i32, (a: hvxwr, b: intregs), hvxwr, (a, b), (), (), [
            vdmpybus_dv, vdmpyhb_dv, vdsaduh, vmpabus, vmpabuu, vmpahb, vmpauhb, vtmpyb, vtmpybus, vtmpyhb,
        ]),
        ((a: v64i32, b: v32i32), v64i32, (a: hvxwr, b: hvxvr), tied a, (a, b), (), (), [vunpackob, vunpackoh]),
        ((a: v64i32, b: v32i32, c: i32), v64i32, (a: hvxwr, b: hvxvr, c: intregs), tied a, (a, b, c), (), (), [
            vmpybus_acc, vmpyh_acc, vmpyhsat_acc, vmpyub_acc, vmpyuh_acc,
        ]),
        ((a: v64i32, b: v32i32, c: v32i32), v64i32, (a: hvxwr, b: hvxvr, c: hvxvr), tied a, (a, b, c), (), (), [
            vaddhw_acc, vaddubh_acc, vadduhw_acc, vasr_into, vmpybusv_acc, vmpybv_acc, vmpyhus_acc, vmpyhv_acc, vmpyowh_64_acc,
            vmpyubv_acc, vmpyuhv_acc,
        ]),
        ((a: v64i32, b: v32i32, c: v32i32, d: i32), v64i32, (a: hvxwr, b: hvxvr, c: hvxvr, d: intregslow8), tied a, (a, b, c, d), (), (), [
            vlutvwh_oracc,
        ]),
        ((a: v64i32, b: v64i32), v64i32, (a: hvxwr, b: hvxwr), hvxwr, (a, b), (), (), [vmpabusv, vmpabuuv]),
        ((a: v64i32, b: v64i32, c: i32), v64i32, (a: hvxwr, b: hvxwr, c: intregs), tied a, (a, b, c), (), (), [
            vdmpybus_dv_acc, vdmpyhb_dv_acc, vdsaduh_acc, vmpabus_acc, vmpabuu_acc, vmpahb_acc, vmpauhb_acc, vtmpyb_acc, vtmpybus_acc,
            vtmpyhb_acc,
        ]),
    ] {
        for NAME in NAMES {
            #[intrinsic("llvm.hexagon.V6", NAME, "128B")] #[needs(hvx)]
            op [<builtin_ V6_ NAME>] OPERANDS -> RESULT;
            #[reads READ] #[clobbers CLOBBERED]
            inst [<BUILTIN_ V6_ NAME>] as [<V6_ NAME>] FIELDS -> CLASS = [<builtin_ V6_ NAME>] ARGUMENTS;
        }
    }

    for (OPERANDS, RESULT, FIELDS, CLASS, ARGUMENTS, READ, CLOBBERED, NAMES) in [
        ((a: v32i32, b: v32i32, c: const i32), v32i32, (a: hvxvr, b: hvxvr, c: U3), hvxvr, (a, b, c), (), (), [vlutvvbi]),
        ((a: v32i32, b: v32i32, c: const i32), v64i32, (a: hvxvr, b: hvxvr, c: U3), hvxwr, (a, b, c), (), (), [vlutvwhi]),
        ((a: v32i32, b: v32i32, c: v32i32, d: const i32), v32i32, (a: hvxvr, b: hvxvr, c: hvxvr, d: U3), tied a, (a, b, c, d), (), (), [
            vlutvvb_oracci,
        ]),
        ((a: v64i32, b: i32, c: const i32), v64i32, (a: hvxwr, b: intregs, c: U1), hvxwr, (a, b, c), (), (), [
            vrmpybusi, vrmpyubi, vrsadubi,
        ]),
        ((a: v64i32, b: v32i32, c: v32i32, d: const i32), v64i32, (a: hvxwr, b: hvxvr, c: hvxvr, d: U3), tied a, (a, b, c, d), (), (), [
            vlutvwh_oracci,
        ]),
        ((a: v64i32, b: v64i32, c: i32, d: const i32), v64i32, (a: hvxwr, b: hvxwr, c: intregs, d: U1), tied a, (a, b, c, d), (), (), [
            vrmpybusi_acc, vrmpyubi_acc, vrsadubi_acc,
        ]),
    ] {
        for NAME in NAMES {
            #[intrinsic("llvm.hexagon.V6", NAME, "128B")] #[needs(hvx)]
            op [<builtin_ V6_ NAME>] OPERANDS -> RESULT;
            #[reads READ] #[clobbers CLOBBERED]
            inst [<BUILTIN_ V6_ NAME>] as [<V6_ NAME>] FIELDS -> CLASS = [<builtin_ V6_ NAME>] ARGUMENTS;
            unsupported long_range: [<builtin_ V6_ NAME>] ARGUMENTS => "its constant is out of range";
        }
    }
}
