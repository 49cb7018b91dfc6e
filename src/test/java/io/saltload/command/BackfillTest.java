package io.saltload.command;

import static io.saltload.command.Shop.cells;
import static io.saltload.command.Shop.key;
import static io.saltload.command.Shop.slice;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.testing.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackfillTest {
  private static Shop withHours(Shop shop, int hours) {
    shop.cluster.sql(
        ("INSERT OVERWRITE TABLE %s SELECT /*+ COALESCE(1) */ concat(k, id %% 2), 'red', id, '20310304',"
                + " lpad(id, 2, '0') FROM range(%d) LATERAL VIEW explode(array('a','m')) AS k")
            .formatted(shop.name, hours));
    return shop;
  }

  @Test
  void manySlicesShareOneFileARegionAndKeepTheirOwnEntries() {
    Shop shop = new Shop().createTable(family -> family, "b");
    shop.cluster.sql("SET hive.exec.dynamic.partition.mode=nonstrict");
    withHours(shop, 24).command("backfill", "--from", Shop.DAY, "--to", Shop.DAY).exits(0);

    assertThat(shop.report().get("files").asInt()).isEqualTo(2);
    JsonNode slices = shop.report().get("slices");
    assertThat(slices.findValuesAsText("rows_loaded")).hasSize(24).containsOnly("2");
    assertThat(slices.findValuesAsText("timestamp")).isSorted().doesNotHaveDuplicates();
    assertThat(shop.hbase()).hasSize(48).containsEntry(key("m1", 23), cells("red", 23));
    assertThat(shop.backfill(0, 23).exits(0).out()).contains("Nothing to load");

    shop.hive(5, "('a1','blue',5)").backfill(0, 23).exits(0);
    assertThat(shop.report().get("rows_read").asInt()).isEqualTo(1);
    assertThat(shop.hbase()).hasSize(47).doesNotContainKey(key("m1", 5));
  }

  @Test
  void gapsAreListedUpFrontAndShownInTheGrid() {
    Shop shop = new Shop().hiveRows(1, 1).hiveRows(3, 1).hiveRows(5, 1);

    shop.backfill(0, 3).fails(4, slice(0) + ", " + slice(2), "--accept gaps");
    assertThat(shop.tableExists()).isFalse();
    shop.backfill(0, 3, "--accept", "gaps").exits(0);
    shop.hiveRows(3, 2);

    assertThat(shop.command("status", "--from", slice(0), "--to", slice(5)).exits(0).out())
        .contains(" 00 01 02 03 04 05 ", "2031-03-04  ?  #  ?  S  ?  .\n")
        .contains("1 loaded (#), 1 stale (S), 1 missing (.), 3 no partition (?)");
  }

  @Test
  void theSlicesBeforeARefusedOneAreLoaded() {
    Shop shop = new Shop().hiveRows(1, 1).hive(2, "(NULL,'red',1)").hiveRows(3, 1);

    shop.backfill(1, 3).fails(3, "Slice " + slice(2), "Earlier slices stay loaded");

    assertThat(shop.report().get("slices").findValuesAsText("state"))
        .containsExactly("loaded", "refused", "missing");
    assertThat(shop.report().get("hbase_changed").asBoolean()).isTrue();
    assertThat(shop.hbase()).containsOnlyKeys(key("k0", 1));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptedBackfillGoesOnWhereItStopped(boolean reload) {
    Shop shop = new Shop().hiveRows(1, 1).hiveRows(2, 2).hiveRows(3, 3);
    String[] options = reload ? new String[] {"--batch=1", "--reload"} : new String[] {"--batch=1"};
    if (reload) {
      shop.backfill(1, 3).exits(0);
    }

    Cli first =
        shop.watch(
            line -> {
              if (line.equals("read: slice " + slice(2))) {
                throw new UncheckedIOException(new IOException("the cluster went away"));
              }
            },
            "backfill",
            Shop.with(options, "--from", slice(1), "--to", slice(3)));
    first.fails(6, "1 of 3 slices loaded, about");

    assertThat(shop.backfill(1, 3, options).exits(0).err()).contains("2 of 3 slices to load");
    assertThat(shop.hbase()).hasSize(6);
    assertThat(shop.backfill(1, 3, "--reload").exits(0).err()).contains("3 of 3 slices to load");
  }

  @Test
  void ofSnapshotsOnlyTheNewestIsLoadedAndItIsCheckedAgainstTheOneThatShows() {
    Shop shop = new Shop().slicesAre("snapshots").hiveRows(1, 4).hiveRows(2, 3);
    shop.hive(3, "('k1',NULL,7), ('new','blue',8)").hiveRows(4, 9).hiveRows(5, 1);

    shop.backfill(1, 3).exits(0);
    assertThat(shop.hbase())
        .containsOnly(entry("k1", Map.of("d:qty", "7")), entry("new", cells("blue", 8)));
    assertThat(shop.report().get("slices").findValuesAsText("state"))
        .containsExactly("superseded", "superseded", "loaded");
    assertThat(shop.report().get("rows_read").asInt()).isEqualTo(2);
    shop.backfill(1, 2).fails(3, "OLDER_SLICE");

    shop.backfill(1, 6).fails(4, slice(6));
    shop.backfill(1, 4).exits(0);
    assertThat(shop.states()).containsExactly("superseded", "loaded");
    shop.backfill(1, 6, "--accept", "gaps").fails(3, "SHRUNK", slice(5), "a load of 9");
    assertThat(shop.hbase()).hasSize(9);
  }

  @Test
  void separateSlicesThatShareAKeyAreRefused() {
    Shop shop = new Shop().slicesAre("separate").hiveRows(1, 1).hiveRows(2, 1);

    shop.backfill(1, 2).fails(3, "SLICES_OVERLAP", "k0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hfiles", "puts"})
  void aLimitOnItsBandwidthChangesNoRow(String via) {
    Shop shop = new Shop().hiveRows(1, 300).createTable(family -> family, "k2");
    shop.backfill(1, 1, "--via", via, "--bandwidth", "20KB").exits(0);
    assertThat(shop.hbase()).hasSize(300);
  }

  @Test
  void crowdedRegionsStopItBetweenBatches() {
    Shop shop = new Shop().hiveRows(1, 1).hiveRows(2, 1).createTable(family -> family);
    shop.admin(
        admin ->
            admin.modifyTable(
                TableDescriptorBuilder.newBuilder(admin.getDescriptor(shop.table))
                    .setValue("hbase.hstore.blockingStoreFiles", "2")
                    .build()));

    shop.backfill(1, 2, "--batch=1", "--compaction-wait=0s").fails(6, "REGIONS_CROWDED");

    assertThat(shop.hbase()).containsOnlyKeys(key("k0", 1));
  }
}
