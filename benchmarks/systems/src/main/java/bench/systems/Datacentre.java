package bench.systems;

import ch.qos.logback.classic.Level;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.cloudsimplus.brokers.DatacenterBroker;
import org.cloudsimplus.brokers.DatacenterBrokerSimple;
import org.cloudsimplus.cloudlets.Cloudlet;
import org.cloudsimplus.cloudlets.CloudletSimple;
import org.cloudsimplus.core.CloudSimPlus;
import org.cloudsimplus.datacenters.DatacenterSimple;
import org.cloudsimplus.hosts.Host;
import org.cloudsimplus.hosts.HostSimple;
import org.cloudsimplus.resources.Pe;
import org.cloudsimplus.resources.PeSimple;
import org.cloudsimplus.schedulers.cloudlet.CloudletSchedulerSpaceShared;
import org.cloudsimplus.util.Log;
import org.cloudsimplus.vms.Vm;
import org.cloudsimplus.vms.VmSimple;

/** CloudSim Plus: a job arrives each second, and the action picks the machine that runs it. */
public final class Datacentre extends RLEnvironment<float[], Integer> {
  private static final int MACHINES = 4;
  private static final int JOBS = 100;

  static {
    Log.setLevel(Level.ERROR);
  }

  private final List<Vm> machines = new ArrayList<>();
  private CloudSimPlus simulation;
  private DatacenterBroker broker;
  private int submitted;
  private int nextLength;

  public Datacentre() {
    super(RLSpace.box(0, 10_000, MACHINES + 1), RLSpace.discrete(MACHINES));
  }

  @Override
  public float[] reset(ResetOptions options) {
    simulation = new CloudSimPlus();
    simulation.terminateAt(10 * JOBS);
    List<Host> hosts = new ArrayList<>();
    machines.clear();
    for (int i = 0; i < MACHINES; i++) {
      List<Pe> cores = Stream.<Pe>generate(() -> new PeSimple(2000)).limit(2).toList();
      hosts.add(new HostSimple(8192, 10_000, 1_000_000, cores));
      machines.add(
          new VmSimple(500 + 250 * i, 2).setCloudletScheduler(new CloudletSchedulerSpaceShared()));
    }
    new DatacenterSimple(simulation, hosts).setSchedulingInterval(1);
    broker = new DatacenterBrokerSimple(simulation);
    broker.submitVmList(machines);
    simulation.startSync();
    submitted = 0;
    runUntil(1);
    return nextJob();
  }

  @Override
  public Step<float[]> step(Integer action) {
    Cloudlet job = new CloudletSimple(nextLength, 1);
    job.setVm(machines.get(action));
    broker.submitCloudlet(job);
    submitted++;
    runUntil(1 + submitted);
    int unfinished = submitted - broker.getCloudletFinishedList().size();
    return new Step<>(nextJob(), -unfinished, submitted == JOBS);
  }

  /** One call of {@code runFor} handles the events of one instant only. */
  private void runUntil(double seconds) {
    while (simulation.isRunning() && simulation.clock() < seconds) {
      simulation.runFor(1);
    }
  }

  /** Draws the next job, and shows its length after each machine's number of jobs. */
  private float[] nextJob() {
    nextLength = random().integers(1000, 8000);
    float[] observation = new float[MACHINES + 1];
    for (int i = 0; i < MACHINES; i++) {
      var scheduler = machines.get(i).getCloudletScheduler();
      observation[i] =
          scheduler.getCloudletExecList().size() + scheduler.getCloudletWaitingList().size();
    }
    observation[MACHINES] = nextLength;
    return observation;
  }
}
