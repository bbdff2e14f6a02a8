#include "backend/reference/reference_backend.h"

#include <optional>

#include "backend/reference/listed_forces.h"
#include "backend/reference/program_runner.h"
#include "backend/reference/stepper.h"
#include "base/stopwatch.h"
#include "plan/long_range/mesh_growth.h"
#include "plan/long_range/mesh_sum.h"
#include "plan/pair_search.h"
#include "plan/site_placement.h"

namespace brisk {
namespace {

class ReferenceBackend : public Backend {
public:
    std::string description() const override { return "reference: plain loops on one thread"; }

    void load(const System& system, const State& state, const StepPlan& plan, Precision /*precision*/) override {
        system_ = &system;
        meshes_ = system.meshes;
        stepper_.emplace(system, plan);
        program_ = plan.program;
        if (program_) {
            runner_.emplace(system, plan);
        }
        try_reload(state);
    }

    bool try_reload(const State& state) override {
        state_ = state;
        if (!program_) {
            state_.coupling = stepper_->couplings().variables_of(state);
        }
        first_step_ = state.step;
        search_seconds_ = force_seconds_ = update_seconds_ = 0;
        return true;
    }

    void evaluate(Fields /*wanted*/) override {
        find_pairs();
        compute_forces();
        run_program(&ProgramPlan::at_start);
    }

    void advance(std::int64_t steps, Fields /*wanted*/) override {
        Stopwatch clock;
        for (std::int64_t taken = 0; taken < steps; ++taken) {
            stepper_->start_step(state_, forces_);
            run_program(&ProgramPlan::before_forces);
            update_seconds_ += clock.lap();
            find_pairs();
            search_seconds_ += clock.lap();
            compute_forces();
            force_seconds_ += clock.lap();
            stepper_->finish_step(state_, forces_);
            run_program(&ProgramPlan::after_forces);
            update_seconds_ += clock.lap();
        }
    }

    Frame snapshot(Fields wanted) override {
        Frame frame{.state = {.step = state_.step, .box = state_.box, .coupling = state_.coupling}};
        if (wanted.totals) {
            frame.totals = stepper_->totals(state_, forces_);
        }
        if (wanted.positions) {
            frame.state.positions = state_.positions;
            frame.state.images = state_.images;
        }
        if (wanted.velocities) {
            frame.state.velocities = state_.velocities;
        }
        if (wanted.columns) {
            frame.state.atom_columns = state_.atom_columns;
            frame.state.body_columns = state_.body_columns;
        }
        if (wanted.forces) {
            frame.forces = forces_.on_atom;
        }
        if (wanted.atom_energies) {
            frame.atom_energies = forces_.energy;
        }
        if (wanted.atom_virials) {
            frame.atom_virials = forces_.virial;
        }
        return frame;
    }

    std::vector<ListedPair> listed_pairs() override { return pairs_; }

    BackendStatistics statistics() const override {
        return {.stages = {{"Forces", force_seconds_}, {"Lists", search_seconds_}, {"Update", update_seconds_}},
                .list_builds = state_.step - first_step_};
    }

private:
    void run_program(std::vector<PlannedStep> ProgramPlan::*part) {
        if (program_) {
            runner_->run(*program_.*part, state_, forces_);
        }
    }

    void wrap_atoms() {
        for (std::size_t i = 0; i < system_->atom_count(); ++i) {
            state_.box.wrap(state_.positions[i], state_.images[i]);
        }
    }

    void find_pairs() {
        // Placing the sites from wrapped parents gives a restart the same bits.
        wrap_atoms();
        place_sites(system_->virtual_sites, state_.box, state_.positions, state_.images);
        wrap_atoms();
        pairs_.clear();
        for_each_pair(state_.box, state_.positions, system_->force_field.cutoff(),
                      [&](std::size_t i, std::size_t j, const Vec3d& separation) {
                          pairs_.push_back({static_cast<std::int32_t>(i), static_cast<std::int32_t>(j), separation});
                      });
    }

    void compute_forces() {
        forces_ = reference::Forces(system_->atom_count());
        reference::add_pair_forces(*system_, state_.box, pairs_, forces_);
        for (const EmbeddingLayer& layer : system_->force_field.embedding_layers) {
            reference::add_embedding_forces(*system_, layer, pairs_, state_.step, forces_);
        }
        for (const ThreeBodyLayer& layer : system_->force_field.three_body_layers) {
            reference::add_three_body_forces(*system_, layer, pairs_, forces_);
        }
        forces_.sums.listed = reference::add_listed_forces(*system_, state_.box, state_.positions, forces_);
        for (Mesh& mesh : meshes_) {
            mesh = grown_to(state_.box, std::move(mesh));
            const MeshSum sum = sum_mesh(mesh, mesh.cell(state_.box), state_.positions, forces_.on_atom);
            forces_.sums.meshes.push_back(sum.energy);
            forces_.sums.virial += sum.virial;
        }
        forces_.require_finite(state_.step);
        spread_site_forces(system_->virtual_sites, state_.box, state_.positions, forces_.on_atom, forces_.virial);
    }

    const System* system_ = nullptr;
    std::vector<Mesh> meshes_;
    State state_;
    std::optional<reference::Stepper> stepper_;
    std::shared_ptr<const ProgramPlan> program_;
    std::optional<reference::ProgramRunner> runner_;
    std::vector<ListedPair> pairs_;
    reference::Forces forces_;

    std::int64_t first_step_ = 0;
    double search_seconds_ = 0;
    double force_seconds_ = 0;
    double update_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Backend> make_reference_backend() { return std::make_unique<ReferenceBackend>(); }

}  // namespace brisk
