#include "gpu/mali/sim/shares.h"

#include <string.h>

#include "core/catalog/names.h"

/* Parts add up to their whole; ray tracing stays at zero. */
static const struct {
    hws_game_amount amount;
    double factor;
    const char *counters; /* Without "gpu.Mali". */
} shares[] = {
    /* The front end */
    {GAME_ACTIVE, 1, "GPUActiveCy GPUActiveRawCy GPUAnyQueueActiveCy"},
    {GAME_ACTIVE, 0.04, "CSFMCUActiveCy CSFCS0ActiveCy CompQueuedCy"},
    {GAME_ACTIVE, 0.02, "CSFCEUActiveCy CSFCS1ActiveCy CS0WaitStallCy"},
    {GAME_ACTIVE, 0.006, "GPUIRQActiveCy CSFLSUActiveCy L2CacheFlushCy CS1WaitStallCy"},
    {GAME_ACTIVE, 0.002,
     "MainQueueIRQActiveCy FragQueueIRQActiveCy BinningQueueIRQActiveCy VertQueueIRQActiveCy "
     "FragQueueWaitFinishCy NonFragQueueWaitFinishCy MainQueueAssignStallCy FragQueueAssignStallCy "
     "BinningQueueAssignStallCy VertQueueAssignStallCy"},
    {GAME_FRAGMENT_QUEUE, 1, "MainQueuedCy FragQueuedCy FragQueueActiveCy"},
    {GAME_GEOMETRY_QUEUE, 1, "BinningQueuedCy VertQueuedCy NonFragQueueActiveCy"},
    {GAME_FRAMES, 6, "MainQueueJob FragQueueJob L2CacheFlush"},
    {GAME_FRAMES, 12, "GPUIRQ"},
    {GAME_FRAMES, 2, "CompQueueJob"},
    {GAME_FRAMES, 64, "CompQueueTask"},
    {GAME_FRAMES, 400, "BinningQueueJob VertQueueJob NonFragQueueJob"},
    {GAME_PIXEL_TASKS, 1, "MainQueueTask FragQueueTask"},
    {GAME_PRIMITIVES, 0.01, "BinningQueueTask VertQueueTask NonFragQueueTask NonFragTask ComputeTasks"},

    /* The tiler: half the primitives are visible. */
    {GAME_GEOMETRY_QUEUE, 0.9, "TilerActiveCy"},
    {GAME_GEOMETRY_QUEUE, 0.2, "TilerPosShadStallCy TilerPrimAsPosShadStallCy"},
    {GAME_GEOMETRY_QUEUE, 0.05, "TilerVarShadStallCy TilerPosShadFIFOFullCy"},
    {GAME_PRIMITIVES, 1, "GeomTrianglePrim TilerRdBt TilerPosCacheMiss"},
    {GAME_PRIMITIVES, 0.54, "GeomFrontFacePrim"},
    {GAME_PRIMITIVES, 0.46, "GeomBackFacePrim GeomFaceXYPlaneCullPrim TilerVarCacheMiss"},
    {GAME_PRIMITIVES, 0.5, "GeomVisiblePrim"},
    {GAME_PRIMITIVES, 0.41, "GeomFaceCullPrim"},
    {GAME_PRIMITIVES, 0.08, "GeomPlaneCullPrim"},
    {GAME_PRIMITIVES, 0.03, "GeomZPlaneCullPrim"},
    {GAME_PRIMITIVES, 0.01, "GeomSampleCullPrim"},
    {GAME_PRIMITIVES, 2, "TilerPosCacheHit TilerWrBt"},
    {GAME_PRIMITIVES, 1.04, "TilerVarCacheHit"},
    {GAME_VERTEX_TASKS, 1, "GeomPosShadTask"},
    {GAME_VERTEX_TASKS, 0.45, "GeomVarShadTask"},

    /* The memory system: a transaction is four beats. */
    {GAME_READS, 1, "ExtBusRdBt L2CacheRd L2CacheL1Rd"},
    {GAME_READS, 0.25, "ExtBusRd ExtBusRdNoSnoop"},
    {GAME_READS, 0.8, "L2CacheRdLookup"},
    {GAME_READS, 1.3, "L2CacheLookup"},
    {GAME_READS, 0.12, "ExtBusRdOTQ1"},
    {GAME_READS, 0.05, "ExtBusRdOTQ2 ExtBusRdOTQ3 MMULookup L2CacheEvict"},
    {GAME_READS, 0.004, "MMUL3Hit MMUL2Hit"},
    {GAME_READS, 0.001, "MMUL3Rd MMUL2Rd"},
    {GAME_PROMPT_READS, 0.25, "ExtBusRdLat0 ExtBusRdLat192"},
    {GAME_PROMPT_READS, 0.5, "ExtBusRdLat128"},
    {GAME_LATE_READS, 0.3, "ExtBusRdLat256 ExtBusRdLat320"},
    {GAME_WRITES, 1, "ExtBusWrBt"},
    {GAME_WRITES, 0.25, "ExtBusWr"},
    {GAME_WRITES, 0.2, "ExtBusWrNoSnoopFull"},
    {GAME_WRITES, 0.4, "L2CacheWrLookup L2CacheWr L2CacheL1Wr"},
    {GAME_WRITES, 0.12, "ExtBusWrOTQ1"},
    {GAME_WRITES, 0.05, "ExtBusWrNoSnoopPart ExtBusWrOTQ2 ExtBusWrOTQ3"},
    {GAME_READ_STALLS, 1, "ExtBusRdStallCy"},
    {GAME_READ_STALLS, 0.6,
     "L2CacheRdStallCy L2CacheL1RdStallCy TexDataFetchStallCy TexDataStallCy EngStarveCy"},
    {GAME_WRITE_STALLS, 1, "ExtBusWrStallCy"},
    {GAME_WRITE_STALLS, 0.6, "L2CacheWrStallCy"},

    /* The shader cores' fixed-function parts */
    {GAME_CORE, 1.02, "AnyActiveCy"},
    {GAME_CORE, 1, "CoreActiveCy TripipeActive"},
    {GAME_CORE_FRAGMENT, 1, "MainActiveCy FragActiveCy"},
    {GAME_CORE_FRAGMENT, 0.8, "FragFPKActiveCy"},
    {GAME_CORE_FRAGMENT, 0.02, "FragMainPassStallCy"},
    {GAME_CORE_GEOMETRY, 1, "CompOrBinningActiveCy NonFragActiveCy"},
    {GAME_VERTEX_WARPS, 1, "NonFragWarp ComputeThreads"},
    {GAME_VERTEX_WARPS, 4, "AttrInstr AttrIssueCy"},
    {GAME_PRIMITIVES, 0.9, "FragRdPrim FragPrim"},
    {GAME_PRIMITIVES, 0.7, "FragRastPrim"},
    {GAME_PRIMITIVES, 0.4, "FragPrepassPrim"},
    {GAME_PRIMITIVES, 0.06, "FragPrepassCullPrim FragPrepassSkippedPrim"},
    {GAME_TILES, 1, "FragTile"},
    {GAME_TILES, 0.1, "FragTileKill"},
    {GAME_PIXELS, 0.25, "SCBusTileWrBt"},
    {GAME_FRAGMENTS, 1, "FragThread FragThreads"},
    {GAME_FRAGMENTS, 0.36, "FragRastQd FragRastCoarseQd"},
    {GAME_FRAGMENTS, 0.33, "FragEZSTestQd"},
    {GAME_FRAGMENTS, 0.16, "FragEZSUpdateQd FragOpaqueQd FragPrepassTestQd BlendIssueCy"},
    {GAME_FRAGMENTS, 0.07, "FragEZSKillQd FragPrepassEZSUpdateQd"},
    {GAME_FRAGMENTS, 0.04, "FragRastPartQd FragPrepassKillQd"},
    {GAME_FRAGMENTS, 0.01, "FragLZSTestQd"},
    {GAME_FRAGMENTS, 0.003, "FragLZSKillQd"},
    {GAME_FRAGMENT_WARPS, 1.04, "FragWarp"},
    {GAME_FRAGMENT_WARPS, 0.9, "CoreFullWarp"},
    {GAME_FRAGMENT_WARPS, 0.1, "FragPartWarp CoreAllRegsWarp FragPrepassWarp"},

    /* Their programmable parts */
    {GAME_FMA, 1, "EngFMAInstr"},
    {GAME_ARITHMETIC, 1, "EngInstr ArithWords EngSlot1IssueCy EngSlotAnyIssueCy"},
    {GAME_ARITHMETIC, 0.4, "EngNarrowInstr"},
    {GAME_ARITHMETIC, 0.25, "EngCVTInstr"},
    {GAME_ARITHMETIC, 0.05, "EngSFUInstr EngDivergedInstr"},
    {GAME_ARITHMETIC, 0.001, "EngICacheMiss EngStarveICacheCy"},
    {GAME_LOAD_STORE, 1, "LSIssues"},
    {GAME_LOAD_STORE, 0.6, "LSFullRd LSWords SCBusLSL2RdBt"},
    {GAME_LOAD_STORE, 0.2, "LSPartRd SCBusLSWrBt SCBusLSWBWrBt"},
    {GAME_LOAD_STORE, 0.1, "LSFullWr LSPartWr EngLSBackpressureCy"},
    {GAME_VARYING_SLOTS, 0.6, "Var32IssueSlot"},
    {GAME_VARYING_SLOTS, 0.4, "Var16IssueSlot"},
    {GAME_VARYING_SLOTS, 0.12, "VarInstr"},
    {GAME_TEXTURE, 1, "TexFiltIssueCy TexIssues TexClkActiveCy"},
    {GAME_TEXTURE, 0.8,
     "TexQuadPass TexInstr TexWords TexCacheLookup TexCacheLookupCy TexL1CacheLookupCy TexL1CacheOutputCy "
     "TexIndexCy"},
    {GAME_TEXTURE, 0.7, "TexQuads TexInBt TexOutBt TexQuadPassMip TexMipInstr TexFullBiFiltCy"},
    {GAME_TEXTURE, 0.5, "TexOutMsg TexCompressInstr"},
    {GAME_TEXTURE, 0.3, "SCBusTexL2RdBt"},
    {GAME_TEXTURE, 0.1,
     "TexQuadPassTri TexTriInstr TexFullTriFiltCy TexCacheFetch TexL1CacheLoadCy TexCacheSimpleLoadCy "
     "EngTexBackpressureCy"},
    {GAME_TEXTURE, 0.07, "TexCacheCompressFetch TexCacheComplexLoadCy TexOutSingleMsg"},
    {GAME_TEXTURE, 0.01, "TexDescStallCy TexFiltStallCy TexQuadPassDescMiss TexClkStarvedCy"},
    {GAME_READS, 0.7, "SCBusTexExtRdBt"},
    {GAME_READS, 0.18, "SCBusLSExtRdBt SCBusFFEL2RdBt"},
    {GAME_READS, 0.08, "SCBusFFEExtRdBt SCBusOtherL2RdBt"},
};

bool hws_game_share_of(const char *name, hws_game_counter *out)
{
    for (size_t at = 0; at < HWS_LENGTH(shares); at++) {
        if (!hws_has_word(shares[at].counters, name + strlen("gpu.Mali")))
            continue;
        out->amount = shares[at].amount;
        out->factor = shares[at].factor;
        return true;
    }
    return false;
}
