//! The C library computes with `long double`, under the names that the ABI gives.

isel_macros::patterns! { library:
    runtime {
        library "__addtf3" as "_Q_add";
        library "__subtf3" as "_Q_sub";
        library "__multf3" as "_Q_mul";
        library "__divtf3" as "_Q_div";
        library "__ordertf2" as "_Q_cmp";
        library "__extendsftf2" as "_Q_stoq";
        library "__extenddftf2" as "_Q_dtoq";
        library "__trunctfsf2" as "_Q_qtos";
        library "__trunctfdf2" as "_Q_qtod";
        library "__floatsitf" as "_Q_itoq";
        library "__floatunsitf" as "_Q_utoq";
        library "__floatditf" as "_Q_lltoq";
        library "__floatunditf" as "_Q_ulltoq";
        library "__fixtfsi" as "_Q_qtoi";
        library "__fixunstfsi" as "_Q_qtou";
        library "__fixtfdi" as "_Q_qtoll";
        library "__fixunstfdi" as "_Q_qtoull";
    }
}
